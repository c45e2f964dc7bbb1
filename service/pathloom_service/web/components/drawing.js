// Paints the shapes that pathloom.drawing lays out, and adds panning, zooming and picking.
const MARGIN = 26;
const LARGEST_FIT = 1.9;

export default {
  // `picture` is JSON, which spares Vue from watching thousands of shapes.
  props: { picture: String, marked: Array },
  emits: ["pick"],
  data: () => ({ x: 0, y: 0, scale: 1, hovered: null }),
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
  watch: { picture: "fit" },
  mounted() {
    this.resizing = new ResizeObserver(this.fit);
    this.resizing.observe(this.$el);
    this.fit();
  },
  unmounted() {
    this.resizing.disconnect();
  },
  methods: {
    fit() {
      const { clientWidth, clientHeight } = this.$el;
      if (!clientWidth) return;
      const [width, height] = this.shapes.size;
      const across = clientWidth / (width + 2 * MARGIN);
      this.scale = Math.min(across, clientHeight / (height + 2 * MARGIN), LARGEST_FIT);
      this.x = (clientWidth - width * this.scale) / 2;
      this.y = (clientHeight - height * this.scale) / 2;
    },
    zoom(factor, x = this.$el.clientWidth / 2, y = this.$el.clientHeight / 2) {
      const scale = Math.min(Math.max(this.scale * factor, 0.05), 6);
      this.x = x - ((x - this.x) * scale) / this.scale;
      this.y = y - ((y - this.y) * scale) / this.scale;
      this.scale = scale;
    },
    wheel(event) {
      const { left, top } = this.$el.getBoundingClientRect();
      this.zoom(Math.exp(-event.deltaY / 400), event.clientX - left, event.clientY - top);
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
    <div class="drawing">
      <svg role="group" aria-label="The predicted pathway" :class="{ focused: focus }"
           @wheel.prevent="wheel" @pointerdown="press" @pointermove="drag" @click="pick([])">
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
               v-bind="name == 'all' ? { role: 'button', tabindex: 0, 'aria-label': node.label } : {}"
               @click.stop="pick([node.id])" @keydown.enter="pick([node.id])"
               @pointerenter="hovered = node.id" @pointerleave="hovered = null">
              <path v-bind="node.shape" :fill="node.colour" />
              <text v-for="([line, y], row) in node.lines" :y="y" :opacity="row ? 0.75 : 1"
                    :font-size="shapes.font" dy="0.36em">{{ line }}</text>
            </g>
          </g>
        </g>
      </svg>
      <div class="zoom">
        <q-btn flat dense icon="add" aria-label="Zoom in" @click="zoom(1.4)" />
        <q-btn flat dense icon="remove" aria-label="Zoom out" @click="zoom(1 / 1.4)" />
        <q-btn flat dense icon="fit_screen" aria-label="Fit" @click="fit" />
      </div>
    </div>`,
};
