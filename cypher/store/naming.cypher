// A protein is Unnamed until it has been given what the lab's name tables say of it. If they say
// that its id is another spelling of a protein, a FormerId records this, and its relationships move
// to that protein. Each then keeps the id that it was written with, as former_tail or former_head,
// so that it can move back. A job's also keep the symbols that they were first shown with.

// name: protein_by_id
// A piece for other statements: the `protein` that a job or a member calls `id`. A relationship to
// it sets former_head to nullIf(id, protein.id).
CALL (id) {
  OPTIONAL MATCH (former:FormerId {organism: $organism, id: id})
  MERGE (protein:Protein {organism: $organism, id: coalesce(former.protein, id)})
  ON CREATE SET protein:Unnamed, protein.symbol = protein.id
  RETURN protein
}

// name: mark_unnamed
MATCH (lab:Lab) SET lab.changes = coalesce(lab.changes, 0) + 1
WITH lab MATCH (p:Protein {organism: $organism}) SET p:Unnamed

// name: unnamed_organisms
// A load holds on to the nodes that it writes between, so an organism waits for its loads.
MATCH (p:Unnamed)
WITH DISTINCT p.organism AS organism
WHERE NOT EXISTS { (:Version {state: 'loading', organism: organism}) }
RETURN collect(organism) AS organisms

// name: unnamed_proteins
// The symbol of one that has never been named is only a stand-in.
MATCH (p:Unnamed {organism: $organism})
RETURN collect([p.id, CASE WHEN p.primary_id IS NOT NULL THEN p.symbol END]) AS proteins

// name: former_ids
MATCH (former:FormerId {organism: $organism})
RETURN collect([former.id, former.protein]) AS pairs

// name: interactome_versions
MATCH (d:Version {kind: 'interactome', organism: $organism}) WHERE d.state <> 'loading'
RETURN d {.id, .kind, .name, .organism, .checksum, .owner, .version, .credit} AS dataset

// name: change_former_ids
// A change is an id, and the protein that it now spells or null. The nodes that will lose or gain
// relationships are marked first, so that the work can be finished after an interruption.
MATCH (lab:Lab) SET lab.changes = coalesce(lab.changes, 0) + 1
WITH lab
CALL () {
  UNWIND $moving AS id
  MERGE (p:Protein {organism: $organism, id: id}) ON CREATE SET p.symbol = id
  SET p:Unnamed:Moving
}
UNWIND $changes AS change
MERGE (former:FormerId {organism: $organism, id: change[0]}) SET former.protein = change[1]
WITH former WHERE former.protein IS NULL
DELETE former

// name: keep_symbols
// Before these proteins' symbols change.
UNWIND $ids AS id
MATCH (p:Protein {organism: $organism, id: id})-[r:!INTERACTS&!OBSERVED]-()
WITH DISTINCT p, r, startNode(r) = p AND r.former_tail_symbol IS NULL AS at_tail,
     endNode(r) = p AND r.former_head_symbol IS NULL AS at_head
WHERE r.dataset IS NULL AND (at_tail OR at_head)
WITH * LIMIT $limit
FOREACH (_ IN CASE WHEN at_tail THEN [1] ELSE [] END | SET r.former_tail_symbol = p.symbol)
FOREACH (_ IN CASE WHEN at_head THEN [1] ELSE [] END | SET r.former_head_symbol = p.symbol)
RETURN count(*) AS changed

// name: drop_kept_symbols
// Those that are their proteins' symbols again.
UNWIND $ids AS id
MATCH (:Protein {organism: $organism, id: id})-[r:!INTERACTS&!OBSERVED]-()
WITH DISTINCT r, startNode(r).symbol AS tail, endNode(r).symbol AS head
WHERE r.former_tail_symbol = tail OR r.former_head_symbol = head
WITH * LIMIT $limit
SET r.former_tail_symbol = nullIf(r.former_tail_symbol, tail),
    r.former_head_symbol = nullIf(r.former_head_symbol, head)
RETURN count(*) AS changed

// name: describe_nodes
// No name table knows a complex or a molecule.
UNWIND range(0, size($id) - 1) AS i
MATCH (p:Protein {organism: $organism, id: $id[i]}) WHERE p.kind IS NULL
SET p.primary_id = p.id, p.symbol = $symbol[i], p.name = $name[i], p.aliases = $aliases[i]

// name: moving_proteins
MATCH (p:Moving {organism: $organism})
RETURN collect(p.id) AS ids

// name: move_relationships
// To the nodes that now stand for the ids that they were written with.
UNWIND $ids AS id
MATCH (:Protein {organism: $organism, id: id})-[old]-()
WITH DISTINCT old, [startNode(old), endNode(old)] AS ends
WITH old, ends, [coalesce(old.former_tail, ends[0].id), coalesce(old.former_head, ends[1].id)] AS ids
WITH old, ends, ids, [i IN [0, 1] | CASE WHEN ends[i]:Protein
  THEN nullIf(coalesce($joined[ids[i]], ids[i]), ends[i].id) END] AS homes
WHERE coalesce(homes[0], homes[1]) IS NOT NULL
WITH * LIMIT $limit
OPTIONAL MATCH (a:Protein {organism: $organism, id: homes[0]})
OPTIONAL MATCH (b:Protein {organism: $organism, id: homes[1]})
WITH old, ends, ids, coalesce(a, ends[0]) AS tail, coalesce(b, ends[1]) AS head,
     old.dataset IS NULL AND NOT old:INTERACTS|OBSERVED AS of_job
WHERE [tail, head] <> ends
CREATE (tail)-[new:$(type(old))]->(head)
SET new = properties(old), new.former_tail = nullIf(ids[0], tail.id),
    new.former_head = nullIf(ids[1], head.id)
FOREACH (_ IN CASE WHEN of_job THEN [1] ELSE [] END |
  SET new.former_tail_symbol = nullIf(coalesce(old.former_tail_symbol, ends[0].symbol), tail.symbol),
      new.former_head_symbol = nullIf(coalesce(old.former_head_symbol, ends[1].symbol), head.symbol))
DELETE old
RETURN count(*) AS changed

// name: finish_naming
// A twin that a job has just written to stays Unnamed, for the next round.
UNWIND $ids AS id
MATCH (p:Protein {organism: $organism, id: id})
SET p.touched = true REMOVE p.touched
WITH p, p:Moving AND NOT (p)--() AS is_empty
WHERE is_empty OR $joined[p.id] IS NULL
REMOVE p:Unnamed:Moving
WITH p WHERE is_empty
DELETE p

// name: graph_state
// Proteins whose naming waits for a load are whole meanwhile, under their earlier names.
MATCH (lab:Lab)
RETURN coalesce(lab.changes, 0) AS changes,
       COLLECT {
         MATCH (d:Version) WHERE d.state IN ['loading', 'deleting'] RETURN [d.kind, d.name]
       } AS unfinished,
       EXISTS { (:Moving) } OR EXISTS {
         MATCH (p:Unnamed) WITH DISTINCT p.organism AS organism
         WHERE NOT EXISTS { (:Version {state: 'loading', organism: organism}) }
       } AS is_naming
