// Paints the shapes that pathloom.drawing lays out, and adds panning, zooming and picking.
const MARGIN = 8;
// Labels are 8 units high, so a drawing starts with labels of 11 to 15 pixels.
const [READABLE, LARGEST_FIT] = [1.375, 1.9];
const NARROW_PIXELS = 520;

const between = (value, low, high) => Math.min(Math.max(value, low), high);

export default {
  // `picture` is JSON, which spares Vue from watching thousands of shapes.
  props: { picture: String, marked: Array, sought: Array },
  emits: ["pick", "narrow"],
  data: () => ({ x: 0, y: 0, scale: 1, hovered: null, isCropped: false }),
  computed: {
    shapes() {
      return JSON.parse(this.picture);
    },
    // One protein stands out with its neighbours; several, with the steps between them.
    focus() {
      const ids = this.hovered ? [this.hovered] : this.marked;
      const present = new Set(this.shapes.nodes.map((node) => node.id));
      if (!ids.some((id) => present.has(id))) return null;
      const edges = this.shapes.edges.filter(({ ends: [tail, head] }) => {
        const [i, j] = [ids.indexOf(tail), ids.indexOf(head)];
        return ids.length == 1 ? i >= 0 || j >= 0 : i >= 0 && j >= 0 && Math.abs(i - j) == 1;
      });
      const near = new Set([...ids, ...edges.flatMap((edge) => edge.ends)]);
      return { edges, nodes: this.shapes.nodes.filter((node) => near.has(node.id)) };
    },
    layers() {
      return this.focus ? { all: this.shapes, focus: this.focus } : { all: this.shapes };
    },
  },
  watch: {
    shapes(now, before) {
      if (`${now.size}` != `${before.size}`) this.$nextTick(this.begin);
    },
    sought(now, before) {
      if (`${now}` == `${before}`) return;
      this.$nextTick(this.begin);
      if (this.sought.length) this.$el.scrollIntoView({ block: "nearest" });
    },
  },
  mounted() {
    this.resizing = new ResizeObserver(this.begin);
    this.resizing.observe(this.$el);
    if (innerWidth < NARROW_PIXELS) this.$emit("narrow");
  },
  unmounted() {
    this.resizing.disconnect();
  },
  methods: {
    // What was asked for, or else all of it at a readable size, from its sources on.
    begin() {
      const sought = this.shapes.nodes.filter((node) => this.sought.includes(node.id));
      if (!sought.length) return this.frame([0, 0, ...this.shapes.size], READABLE);
      const [xs, ys] = [sought.map((node) => node.x), sought.map((node) => node.y)];
      this.frame([Math.min(...xs) - 45, Math.min(...ys) - 30, Math.max(...xs) + 45, Math.max(...ys) + 30], 0);
    },
    fit() {
      this.frame([0, 0, ...this.shapes.size], 0);
    },
    frame([left, top, right, bottom], leastScale) {
      const { clientWidth, clientHeight } = this.$el;
      if (!clientWidth) return;
      const [width, height] = [right - left + 2 * MARGIN, bottom - top + 2 * MARGIN];
      const whole = Math.min(clientWidth / width, clientHeight / height);
      const scale = (this.scale = between(whole, leastScale, LARGEST_FIT));
      this.isCropped = scale > 1.02 * whole || left != 0 || top != 0;
      const first = this.shapes.nodes.find((node) => node.role == "source") ?? { x: left, y: top };
      const place = (room, size, start, point) => {
        const spare = room - size * scale;
        const offset = spare >= 0 ? spare / 2 : between(room / 2 - (point - start) * scale, spare, 0);
        return offset + (MARGIN - start) * scale;
      };
      [this.x, this.y] = [place(clientWidth, width, left, first.x), place(clientHeight, height, top, first.y)];
    },
    // The keyboard can reach a protein that lies outside the view.
    reach(node, event) {
      if (!event.target.matches(":focus-visible")) return;
      this.x = between(this.x, 50 - node.x * this.scale, this.$el.clientWidth - 50 - node.x * this.scale);
      this.y = between(this.y, 30 - node.y * this.scale, this.$el.clientHeight - 30 - node.y * this.scale);
    },
    zoom(factor, x = this.$el.clientWidth / 2, y = this.$el.clientHeight / 2) {
      const scale = between(this.scale * factor, 0.05, 6);
      this.x = x - ((x - this.x) * scale) / this.scale;
      this.y = y - ((y - this.y) * scale) / this.scale;
      this.scale = scale;
    },
    wheel(event) {
      // A trackpad's pinch comes with Ctrl. Otherwise a page that can scroll does so.
      if (!event.ctrlKey && document.documentElement.scrollHeight > innerHeight + 1) return;
      event.preventDefault();
      const { left, top } = this.$el.getBoundingClientRect();
      this.zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 120 : 400)), event.clientX - left, event.clientY - top);
    },
    // Two fingers zoom and pan. One is left to the browser, which scrolls the page with it.
    pinch(event) {
      const before = this.fingers;
      this.fingers = null;
      if (event.touches.length != 2) return;
      if (event.cancelable) event.preventDefault();
      const [a, b] = event.touches;
      const { left, top } = this.$el.getBoundingClientRect();
      const [x, y] = [(a.clientX + b.clientX) / 2 - left, (a.clientY + b.clientY) / 2 - top];
      this.fingers = { x, y, span: Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1 };
      this.grip = null;
      if (!before) return;
      [this.x, this.y] = [this.x + x - before.x, this.y + y - before.y];
      this.zoom(this.fingers.span / before.span, x, y);
    },
    press(event) {
      this.grip = { x: event.clientX, y: event.clientY, fromX: this.x, fromY: this.y };
    },
    drag(event) {
      if (!event.buttons || !this.grip) return;
      const [right, down] = [event.clientX - this.grip.x, event.clientY - this.grip.y];
      this.grip.moved ||= Math.hypot(right, down) > 4;
      if (this.grip.moved) [this.x, this.y] = [this.grip.fromX + right, this.grip.fromY + down];
    },
    pick(ids) {
      if (!this.grip?.moved) this.$emit("pick", { ids });
      this.grip = null;
    },
  },
  template: `
    <div class="drawing" :style="{ '--height': (shapes.size[1] + ${2 * MARGIN}) * ${READABLE} + 'px' }">
      <svg role="group" aria-label="The predicted pathway" :class="{ focused: focus }"
           @wheel="wheel" @pointerdown="press" @pointermove="drag" @click="pick([])"
           @touchstart="pinch" @touchmove="pinch" @touchend="pinch">
        <g :transform="'translate(' + x + ' ' + y + ') scale(' + scale + ')'">
          <g v-for="frame in shapes.frames" class="module">
            <rect :x="frame.x" :y="frame.y" :width="frame.width" :height="frame.height" :fill="frame.colour" />
            <text v-for="(line, row) in frame.lines" :x="frame.x + 6" :y="frame.y + 12 + 9.5 * row"
                  :font-size="shapes.font">{{ line }}</text>
          </g>
          <g v-for="(layer, name) in layers" :key="name" :class="name" v-memo="[layer, name == 'focus' && marked]">
            <g v-for="edge in layer.edges" class="edge" :color="edge.colour"
               :style="{ '--width': edge.width }" @click.stop="pick(edge.ends)">
              <title>{{ edge.title }}</title>
              <path class="reach" :d="edge.line" /><path class="stroke" :d="edge.line" :stroke-dasharray="edge.dashes" />
              <path v-for="mark in edge.marks" class="mark" :d="mark.d" :fill="mark.fill" />
            </g>
            <g v-for="node in layer.nodes" class="node"
               :class="[node.role, { marked: name == 'focus' && marked.includes(node.id) }]"
               :transform="'translate(' + node.x + ' ' + node.y + ')'"
               v-bind="name == 'all' ? { role: 'button', tabindex: 0, 'aria-label': node.lines.map(([line]) => line).join(' ') } : {}"
               @click.stop="pick([node.id])" @keydown.enter="$emit('pick', { ids: [node.id] })"
               @focus="reach(node, $event)"
               @pointerenter="hovered = $event.pointerType == 'mouse' ? node.id : null" @pointerleave="hovered = null">
              <path v-bind="node.shape" :fill="node.colour" />
              <text v-for="([line, y], row) in node.lines" :y="y" :opacity="row ? 0.75 : 1"
                    :font-size="shapes.font" dy="0.36em">{{ (row ? " " : "") + line }}</text>
            </g>
          </g>
        </g>
      </svg>
      <div class="zoom">
        <q-btn flat dense icon="add" aria-label="Zoom in" @click="zoom(1.4)" />
        <q-btn flat dense icon="remove" aria-label="Zoom out" @click="zoom(1 / 1.4)" />
        <q-btn flat dense no-caps :color="isCropped ? 'primary' : null" label="Show all" @click="fit" />
      </div>
    </div>`,
};
