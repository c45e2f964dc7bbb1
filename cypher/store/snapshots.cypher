// A job names a snapshot, which pins versions of datasets. Whoever pins or removes one writes to
// it first, which takes its lock, and only then looks at what refers to it.

// name: snapshot
// The oldest first, as the catalogue has them, since that can decide a default.
MATCH (snapshot:Snapshot {id: $snapshot})
RETURN snapshot.lookups AS lookups,
       COLLECT {
         MATCH (snapshot)-[:PINS]->(d) WITH d ORDER BY coalesce(d.since, d.loaded_at)
         RETURN d {.id, .kind, .name, .organism, .checksum, .owner, .version, .credit}
       } AS versions

// name: pin_snapshot
MERGE (snapshot:Snapshot {id: $snapshot})
SET snapshot.lookups = $lookups
WITH snapshot
CALL (snapshot) {
  WITH snapshot WHERE NOT (snapshot)-[:PINS]->()
  MATCH (d:Version) WHERE d.id IN $versions
  CREATE (snapshot)-[:PINS]->(d)
}
RETURN COUNT { (snapshot)-[:PINS]->() } AS pinned

// name: unused_snapshots
MATCH (snapshot:Snapshot) WHERE NOT EXISTS { (:Job {snapshot: snapshot.id}) }
RETURN collect(snapshot.id) AS ids

// name: remove_snapshots
MATCH (snapshot:Snapshot) WHERE snapshot.id IN $ids
SET snapshot.touched = true REMOVE snapshot.touched
WITH snapshot WHERE NOT EXISTS { (:Job {snapshot: snapshot.id}) }
DETACH DELETE snapshot

// name: unpinned_versions
MATCH (d:Version {state: 'kept'}) WHERE NOT (d)<-[:PINS]-()
RETURN collect(d.id) AS ids

// name: remove_versions
MATCH (d:Version {state: 'kept'}) WHERE d.id IN $ids
SET d.touched = true REMOVE d.touched
WITH d WHERE NOT (d)<-[:PINS]-()
FOREACH (chunk IN [(d)-[:HOLDS]->(chunk) | chunk] | DETACH DELETE chunk)
DETACH DELETE d
