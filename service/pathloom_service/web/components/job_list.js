// The rows of a list of jobs. The server words them, and does what they ask for.
export default {
  props: { rows: Array, picked: Array },
  emits: ["pick", "cancel", "again"],
  methods: {
    open(event, row) {
      if (!event.target.closest("a, button, .pick, .actions") && !getSelection().toString()) location = row.link;
    },
  },
  template: `
    <table class="jobs">
      <thead>
        <tr><td></td><th>Method</th><th>About</th><th>State</th><th>Result</th><th>Note</th>
            <th>Submitted</th><td></td></tr>
      </thead>
      <tbody>
        <tr v-for="row in rows" :key="row.id" :data-job="row.id" @click="open($event, row)"
            :class="{ picked: picked.includes(row.id) }">
          <td class="pick">
            <q-checkbox dense size="sm" :model-value="picked.includes(row.id)"
                        :aria-label="'Select ' + row.id" @update:model-value="$emit('pick', row.id)" />
          </td>
          <td>
            <a :href="row.link" class="strong clip" :title="row.method">{{ row.method }}</a>
            <div class="faint small">{{ row.id }}</div>
          </td>
          <td><div class="clip" :title="row.subject">{{ row.subject }}</div>
              <div class="faint small clip">{{ row.interactome }}</div></td>
          <td><span class="state" :class="row.state">{{ row.state }}</span></td>
          <td>
            <div class="clip" :class="{ 'faint small': row.state != 'succeeded' }" :title="row.outcome"
              >{{ row.outcome }}</div>
            <q-linear-progress aria-label="Progress" v-if="row.state == 'running' || row.progress" rounded size="5px"
                               :value="row.progress ?? 0" :indeterminate="row.progress == null" />
            <div v-else class="faint small clip">{{ row.detail }}</div>
          </td>
          <td>
            <div class="clip" :title="row.note">{{ row.note }}</div>
            <div class="clip"><span v-for="tag in row.tags" class="chip">{{ tag }}</span></div>
          </td>
          <td :title="row.submitted_at">{{ row.when }}
              <div class="faint small clip">{{ row.owner }}</div></td>
          <td class="actions">
            <!-- Each has a place of its own, so that a second click cannot land on the other. -->
            <span><q-btn v-if="row.can_cancel" flat dense round class="icon" icon="block"
                   title="Cancel" aria-label="Cancel" @click="$emit('cancel', row.id)" /></span>
            <span><q-btn v-if="row.can_repeat" flat dense round class="icon" icon="replay"
                   title="Run again" aria-label="Run again" @click="$emit('again', row.id)" /></span>
          </td>
        </tr>
      </tbody>
    </table>`,
};
