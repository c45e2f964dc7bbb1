// A Version is `loading`, then `ready`, then `deleting` while its relationships are removed, and
// then `kept`, with only its tables, while jobs pin it. Only a ready one is also a Dataset.

// name: ready_datasets
MATCH (d:Dataset {state: 'ready'})
RETURN d {.id, .kind, .name, .organism, .checksum, .owner, .version, .credit} AS dataset
ORDER BY coalesce(d.since, d.loaded_at)

// name: describe_datasets
MATCH (d:Dataset {state: 'ready'})
RETURN d {.id, .kind, .name, .organism, .checksum, .owner, .version, .origin, .credit, .size,
          .report, .contributions, loaded_at: toString(d.loaded_at),
          jobs: COUNT { (d)<-[:ON]-(:Job) }} AS dataset
ORDER BY d.kind, d.organism, d.name

// name: version_by_id
MATCH (d:Version {id: $dataset})
RETURN d {.id, .kind, .name, .organism, .checksum, .owner, .version, .credit} AS dataset

// name: dataset_contributions
MATCH (d:Version {id: $dataset})
RETURN d.owner AS owner, d.origin AS origin, d.credit AS credit, d.report AS report,
       d.contributions AS contributions

// name: correct_dataset
MATCH (d:Version {id: $dataset})
SET d.touched = true REMOVE d.touched
WITH d WHERE d.state = 'ready'
SET d += $said
RETURN count(*) AS written

// name: begin_dataset
// The key is unique, so one name has one load at a time. That load's id is returned.
MATCH (lab:Lab) SET lab.changes = coalesce(lab.changes, 0) + 1
MERGE (d:Version {loading: $key})
ON CREATE SET d += $properties, d.state = 'loading'
RETURN d.id AS id

// name: hold_dataset
// Opens each batch of a load: locks the dataset, and finds nothing if the load was given up.
MATCH (d:Version {id: $dataset})
SET d.loaded_at = datetime()
WITH d WHERE d.state = 'loading'
RETURN d.id AS id

// name: add_dataset_chunk
MATCH (d:Version {id: $dataset})
CREATE (d)-[:HOLDS]->(chunk:Chunk) SET chunk = $chunk

// name: finish_dataset
// The one write that makes a load visible, and retires the version that it replaces.
// It writes nothing if another load of the same name has finished since this one was read.
MATCH (d:Version {id: $dataset})
OPTIONAL MATCH (old:Dataset {kind: d.kind, name: d.name})
WHERE old.organism = d.organism OR old:Interactome
WITH d, old WHERE coalesce(old.id, '') = coalesce($replaces, '')
SET d:Dataset, d.state = 'ready', old.state = 'deleting',
    d.since = coalesce(old.since, old.loaded_at, d.loaded_at)
FOREACH (_ IN CASE d.kind WHEN 'interactome' THEN [1] ELSE [] END | SET d:Interactome)
REMOVE d.loading, d.holder, old:Dataset:Interactome
RETURN count(*) AS written

// name: dataset_chunks
MATCH (:Version {id: $dataset})-[:HOLDS]->(chunk:Chunk {table: $table})
RETURN chunk.table AS table, chunk.bytes AS bytes
ORDER BY chunk.position

// name: unfinished_datasets
// A job holds its load for as long as that attempt runs; the service knows its own loads.
MATCH (d:Version) WHERE d.state IN ['loading', 'deleting']
OPTIONAL MATCH (job:Job {id: split(d.holder, '/')[0], state: 'running'})
RETURN d {.id, .kind, .name, .organism, .checksum, .owner, .version, .credit} AS dataset,
       d.state AS state, d.holder AS holder,
       coalesce(d.holder = job.id + '/' + job.attempt, false) AS held_by_job

// name: abandon_dataset
MATCH (d:Version {id: $dataset})
SET d.touched = true REMOVE d.touched
WITH d WHERE d.state IN ['loading', 'deleting']
SET d.state = 'deleting'
RETURN d.id AS id

// name: retire_dataset
// Finds nothing if the dataset has just been replaced.
MATCH (d:Version {id: $dataset}), (lab:Lab)
SET lab.changes = coalesce(lab.changes, 0) + 1, d.touched = true REMOVE d.touched
WITH d WHERE d.state = 'ready'
SET d.state = 'deleting' REMOVE d:Dataset:Interactome
RETURN count(*) AS written

// name: jobs_on_dataset
MATCH (:Version {id: $dataset})<-[:ON]-(job:Job) WHERE (job)<-[:SUBMITTED]-()
RETURN job.id AS id, job.kind AS kind,
       [(user)-[claim:SUBMITTED]->(job) WHERE claim.holds | user.name] AS claimants
ORDER BY job.submitted_at DESC

// name: jobs_pinning
MATCH (:Version {id: $dataset})<-[:PINS]-(snapshot)
MATCH (job:Job {snapshot: snapshot.id})
RETURN count(job) AS jobs

// name: labelled_nodes
MATCH (n:<label> {organism: $organism})
RETURN collect(elementId(n)) AS nodes

// name: purge_links
// It locks the version first, since the sweeper may be at the same work.
MATCH (d:Version {id: $dataset}) SET d.touched = true REMOVE d.touched
WITH d UNWIND $nodes AS node
MATCH (n)-[r:<types>]->()
WHERE elementId(n) = node
  AND (r.dataset = d.id OR d.unmarked AND r.dataset IS NULL AND r.interactome = d.name)
WITH r LIMIT $limit
DELETE r RETURN count(*) AS removed

// name: keep_version
MATCH (d:Version {id: $dataset})
SET d.state = 'kept' REMOVE d.loading, d.holder

// name: remove_strays
// Nodes that nothing refers to any more. A load's new nodes look the same, so it waits for loads.
MATCH (lab:Lab {untidy: true}) WHERE NOT EXISTS { (:Version {state: 'loading'}) }
SET lab.untidy = true
WITH lab
CALL () {
  MATCH (n:<labels>) WHERE NOT (n)--() AND NOT n:Moving
  WITH n LIMIT $limit
  DELETE n RETURN count(*) AS removed
}
SET lab.untidy = CASE WHEN removed = $limit THEN true END
RETURN removed
