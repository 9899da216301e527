// A column per factor and a row per response. One request is under way at a time, and always for the
// newest setting, so a slow model skips frames and never falls behind.

const SIDE = 196, NARROW_SIDE = 150, LEAST_COLUMN = 116, MOST_COLUMN = 380, GAP = 8, INSET = 10;
const MS_BEFORE_DIMMING = 500, MS_BEFORE_ASKING_AGAIN = 10000;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const tidy = (value) => Number(value.toPrecision(12));
const short = (value) => String(Number(value.toPrecision(4)));

function ticksOver(low, high, most) {
  const rough = (high - low) / most, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => tidy((first + i) * step));
}

function stretches(flags, wanted) {
  const found = [];
  flags.forEach((flag, i) => {
    if (flag === wanted) flags[i - 1] === wanted ? (found.at(-1)[1] = i) : found.push([i, i]);
  });
  return found;
}

export default {
  template: `
    <div class="matrix" :data-drawn="drawn" :class="{ late }" :aria-busy="!frame || asked > answered">
      <svg width="0" height="0" aria-hidden="true" style="position: absolute"><defs>
        <pattern id="untested" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
          <line x1="0" x2="0" y2="6" stroke="#d3d9e0" stroke-width="1.5" />
        </pattern>
      </defs></svg>
      <template v-if="frame">
        <div v-for="(band, b) in bands" :key="b" class="band" :style="{ gridTemplateColumns: template }">
          <div class="side">
            <div v-for="(row, r) in frame.rows" class="readout" :class="row.grade" :style="{ height: scales[r].height + 'px' }">
              <div class="words">
                <div class="header" :title="row.header">{{ row.header }}</div>
                <div class="value">{{ row.value }}</div>
                <div v-if="row.interval" class="interval" title="90% of welds fall in this range">{{ row.interval }}</div>
                <div v-if="row.grade" class="grade" :class="{ doubt: frame.doubt }">
                  {{ frame.doubt && row.grade !== 'nothing' ? '! untested here' : signs[row.grade] + ' ' + row.verdict }}
                </div>
              </div>
              <svg width="46" :height="scales[r].height" aria-hidden="true">
                <text v-for="tick in scales[r].ticks" x="44" :y="tick.y + 4" text-anchor="end">{{ tick.text }}</text>
              </svg>
            </div>
            <div class="region" :class="{ doubt: frame.doubt }" :role="b ? null : 'status'">
              <q-icon :name="frame.doubt ? 'warning' : 'check_circle'" />
              <span>This setting is {{ frame.doubt || 'inside the tested region' }}</span>
            </div>
          </div>
          <div v-for="c in band" :key="c.index" class="factor" role="group" :aria-label="c.factor.header">
            <svg v-for="(plot, r) in c.plots" :width="column" :height="scales[r].height" class="plot"
                 :class="frame.rows[r].grade" aria-hidden="true"
                 @pointerdown="grab($event, c.index)" @pointermove="drag($event, c.index)" @pointerup="settle">
              <rect v-for="zone in c.untested" v-bind="zone" height="100%" fill="url(#untested)" />
              <line v-for="tick in scales[r].ticks" class="rule" x2="100%" :y1="tick.y" :y2="tick.y" />
              <path :d="plot.band" :class="c.discrete ? 'bars' : 'spread'" />
              <g v-for="limit in scales[r].limits">
                <line class="limit" x2="100%" :y1="limit.y" :y2="limit.y" />
                <text v-if="c === band[0]" class="limit-text" :y="limit.textY"
                      v-bind="plot.x > column / 2 ? { x: 4 } : { x: column - 4, 'text-anchor': 'end' }">{{ limit.text }}</text>
              </g>
              <path :d="plot.dotted" class="dotted" />
              <path :d="plot.solid" class="solid" />
              <circle v-for="dot in plot.dots" v-bind="dot" r="4" />
              <line v-for="x in (r === c.plots.length - 1 ? c.runs : [])" class="run" :x1="x" :x2="x"
                    :y1="scales[r].height - 5" :y2="scales[r].height" />
              <template v-if="values[c.index] !== null">
                <line class="cursor" :x1="cursor(c.index)" :x2="cursor(c.index)" y2="100%" />
                <circle class="here" :cx="plot.x" :cy="plot.y" r="4.5" />
              </template>
            </svg>
            <input type="range" :aria-label="c.factor.header" v-bind="slider(c.index)"
                   :class="{ blank: values[c.index] === null }" :style="{ margin: '0 ' + (inset(c.factor) - 9) + 'px' }"
                   @input="slide(c.index, $event.target.valueAsNumber)" @change="settle" />
            <div class="ends" :class="{ levels: c.factor.levels }"><span v-for="end in c.ends" :title="end">{{ end }}</span></div>
            <div class="header" :title="c.factor.header">{{ c.factor.header }}</div>
            <div class="entry">
              <select v-if="c.factor.levels" :aria-label="'Value of ' + c.factor.header" :value="values[c.index] ?? ''"
                      @change="enter(c.index, $event.target.value || null)">
                <option v-if="c.factor.blank" value="">{{ c.factor.blank }}</option>
                <option v-for="level in c.factor.levels" :value="level">{{ level }}</option>
              </select>
              <input v-else type="number" step="any" :aria-label="'Value of ' + c.factor.header"
                     :value="typing[c.index] ?? values[c.index]" :placeholder="c.factor.blank"
                     @input="typing[c.index] = $event.target.value" @change="type(c.index, $event.target)" />
              <button type="button" :aria-label="'Lock ' + c.factor.header" :aria-pressed="locked[c.index]" @click="lock(c.index)"
                      :title="locked[c.index] ? 'Locked: the optimum keeps this value' : 'Lock, so that the optimum keeps this value'">
                <q-icon :name="locked[c.index] ? 'lock' : 'lock_open'" />
              </button>
            </div>
          </div>
        </div>
        <div v-if="hidden.length" class="others">
          <span>Not drawn, but part of this setting:</span>
          <button v-for="index in hidden" type="button" title="Show its slider" @click="$emit('show', index)">
            <q-icon v-if="locked[index]" name="lock" /> {{ factors[index].header }} <b>{{ values[index] ?? factors[index].blank }}</b>
          </button>
        </div>
      </template>
    </div>`,
  props: { factors: Array, lockedAtFirst: Array },
  emits: ["ready", "move", "settle", "lock", "show"],
  data() {
    return {
      frame: null, spans: {}, values: [], typing: {}, width: 0, asked: 0, answered: 0, drawn: 0, late: false,
      locked: [...this.lockedAtFirst],
      signs: { good: "✓", rough: "!", nothing: "✕" },
    };
  },
  mounted() {
    this.resizing = new ResizeObserver(() => requestAnimationFrame(() => (this.width = this.$el.clientWidth)));
    this.resizing.observe(this.$el);
    this.width = this.$el.clientWidth;
    this.$emit("ready");
  },
  unmounted() {
    this.resizing.disconnect();
    clearTimeout(this.patience);
  },
  computed: {
    side() {
      return this.width < 900 ? NARROW_SIDE : SIDE;
    },
    perBand() {
      const count = this.frame.curves.length;
      const least = count > 5 ? 1.3 * LEAST_COLUMN : LEAST_COLUMN;
      const fitting = Math.max(Math.floor((this.width - this.side) / (least + GAP)), 1);
      return Math.ceil(count / Math.ceil(count / fitting));
    },
    column() {
      return clamp(Math.floor((this.width - this.side) / this.perBand) - GAP, 60, MOST_COLUMN);
    },
    template() {
      return `${this.side}px repeat(${this.perBand}, ${this.column}px)`;
    },
    scales() {
      const { rows, curves } = this.frame;
      const tall = curves.length > this.perBand ? 124 : clamp(330 / rows.filter((row) => row.grade).length, 124, 300);
      return rows.map((row, r) => {
        const height = Math.round(row.grade ? tall : 84);
        const [least, most] = this.spans[r] ?? [0, 1], margin = (row.range ? 0.1 : 0.12) * (most - least);
        const y = (value) => height * (1 - (value - least + margin) / (most - least + 2 * margin));
        const ticks = row.range ? ticksOver(least - margin / 3, most + margin / 3, Math.max(height / 28, 5)) : [0, 0.5, 1];
        const limit = (end, i) => ({ y: y(end), textY: clamp(y(end) + (i ? -4 : 12), 10, height - 3), text: `spec ${i ? "≤" : "≥"} ${tidy(end)}` });
        return {
          height, y,
          ticks: ticks.map((tick) => ({ y: y(tick), text: row.range ? tick : `${100 * tick}%` })),
          limits: row.spec.flatMap((end, i) => (end === null ? [] : [limit(end, i)])),
        };
      });
    },
    hidden() {
      return [...this.factors.keys()].filter((index) => !this.frame.curves.some((curve) => curve.factor === index));
    },
    bands() {
      const columns = this.frame.curves.map(this.drawColumn), bands = [];
      while (columns.length) bands.push(columns.splice(0, this.perBand));
      return bands;
    },
  },
  methods: {
    draw(frame, adopt, answers) {
      this.frame = Object.freeze(frame);
      if (adopt) this.values = [...frame.values];
      this.fitScales(answers ? this.spans : {});
      if (answers === this.asked) {
        this.answered = answers;
        this.late = false;
        clearTimeout(this.patience);
        if (this.isBehind) this.ask();
      }
      this.drawn++;
    },
    // While sliders move, a scale only grows, so that a change shows as a change. It spans at least a third
    // of the measurements, so that a flat curve looks flat. The wide bands of untested stretches may leave it.
    fitScales(before) {
      const { rows, here, curves } = this.frame, spans = {};
      rows.forEach(({ range, spec }, r) => {
        if (!range) return;
        const bands = [here, ...curves].flatMap(({ mean, low, high, tested }) =>
          mean[r].flatMap((value, i) => (tested?.[i] === false ? [value] : [low[r][i], high[r][i]])),
        );
        const ends = [...bands, ...spec.filter((end) => end !== null), ...(before[r] ?? [])];
        const least = Math.min(...ends), most = Math.max(...ends);
        const spare = Math.max((range[1] - range[0]) / 3 - (most - least), 0) / 2;
        spans[r] = [least - spare, most + spare];
      });
      this.spans = spans;
    },
    ask() {
      this.isBehind = false;
      this.$emit("move", ++this.asked, [...this.values]);
      this.patience = setTimeout(() => {
        this.late = true;
        this.patience = setTimeout(this.ask, MS_BEFORE_ASKING_AGAIN);
      }, MS_BEFORE_DIMMING);
    },
    set(index, value) {
      if (value === this.values[index]) return;
      this.values[index] = value;
      this.asked > this.answered ? (this.isBehind = true) : this.ask();
    },
    settle() {
      this.$emit("settle", [...this.values]);
    },
    enter(index, value) {
      this.set(index, value);
      this.settle();
    },
    type(index, box) {
      delete this.typing[index];
      if (Math.abs(box.valueAsNumber) < 1e15) this.enter(index, box.valueAsNumber);
      else if (this.factors[index].blank) this.enter(index, null);
    },
    lock(index) {
      this.locked[index] = !this.locked[index];
      this.$emit("lock", index, this.locked[index]);
    },
    number(index, value = this.values[index]) {
      return this.factors[index].levels?.indexOf(value) ?? value;
    },
    slider(index) {
      const { low, high, step, origin, blank } = this.factors[index], value = this.values[index];
      const steps = (number) => tidy((number - origin) / step);
      return {
        min: Math.floor(steps(low)), max: Math.ceil(steps(high)),
        value: Math.round(steps(value === null ? (low + high) / 2 : this.number(index))),
        "aria-valuetext": value ?? blank,
      };
    },
    slide(index, steps) {
      const { low, high, step, origin, levels, snaps } = this.factors[index];
      // An end of the tested range may lie between two of the machine's steps.
      if (snaps) steps = clamp(steps, Math.ceil(tidy((low - origin) / step)), Math.floor(tidy((high - origin) / step)));
      const value = clamp(tidy(origin + steps * step), low, high);
      this.set(index, levels ? levels[value] : value);
    },
    grab(event, index) {
      event.currentTarget.setPointerCapture(event.pointerId);
      if (event.pointerType !== "touch") this.drag(event, index); // a finger may only be scrolling
    },
    drag(event, index) {
      if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
      const factor = this.factors[index], inset = this.inset(factor);
      const share = (event.clientX - event.currentTarget.getBoundingClientRect().left - inset) / (this.column - 2 * inset);
      this.slide(index, Math.round((factor.low + share * (factor.high - factor.low) - factor.origin) / factor.step));
    },
    inset(factor) {
      return factor.levels ? Math.max(this.column / (2 * factor.levels.length), INSET) : INSET;
    },
    across(factor, number) {
      const inset = this.inset(factor), share = (number - factor.low) / (factor.high - factor.low);
      return clamp(inset + share * (this.column - 2 * inset), 1, this.column - 1);
    },
    cursor(index) {
      return this.across(this.factors[index], this.number(index));
    },
    drawColumn(curve) {
      const index = curve.factor, factor = this.factors[index], discrete = !!factor.levels || curve.x.length < 3;
      const xs = curve.x.map((value) => this.across(factor, value));
      const edge = (i) => (i <= 0 ? 0 : i >= xs.length ? this.column : (xs[i - 1] + xs[i]) / 2);
      const plots = this.scales.map(({ y }, r) => {
        const points = (part) => curve[part][r].map((value, i) => `${xs[i].toFixed(1)},${y(value).toFixed(1)}`);
        const [mean, low, high] = ["mean", "low", "high"].map(points);
        const here = { x: this.across(factor, this.number(index, this.frame.values[index])), y: y(this.frame.here.mean[r][0]) };
        if (discrete) {
          const dots = xs.map((cx, i) => ({ cx, cy: y(curve.mean[r][i]), class: curve.tested[i] ? "dot" : "dot open" }));
          return { ...here, dots, band: low.map((point, i) => `M${point}L${high[i]}`).join("") };
        }
        return {
          ...here, dots: [], dotted: `M${mean.join("L")}`, band: `M${[...low, ...high.reverse()].join("L")}Z`,
          solid: stretches(curve.tested, true).map(([first, last]) => `M${mean.slice(first, last + 1).join("L")}`).join(""),
        };
      });
      return {
        index, factor, discrete, plots,
        runs: (factor.runs ?? []).map((value) => this.across(factor, value)),
        untested: stretches(curve.tested, false).map(([first, last]) => ({ x: edge(first), width: edge(last + 1) - edge(first) })),
        ends: factor.levels ? (factor.levels.length <= 4 ? factor.levels : [`${factor.levels.length} categories`]) : [factor.low, factor.high].map(short),
      };
    },
  },
};
