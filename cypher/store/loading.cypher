// A load's statements take columns of equal length. Ends are element ids, which are found
// faster than by index; they live only as long as the load.

// name: merge_proteins
UNWIND range(0, size($id) - 1) AS i
MERGE (p:Protein {organism: $organism, id: $id[i]})
ON CREATE SET p.symbol = $symbol[i], p.name = $name[i], p.aliases = $aliases[i], p.primary_id = p.id
FOREACH (_ IN CASE WHEN $primary_id[i] <> p.id THEN [1] ELSE [] END | SET p:Unnamed)
RETURN count(*) AS written, collect(p.id) AS ids, collect(elementId(p)) AS nodes

// name: create_interactions
UNWIND range(0, size($tail) - 1) AS i
MATCH (a) WHERE elementId(a) = $tail[i]
MATCH (b) WHERE elementId(b) = $head[i]
CREATE (a)-[:INTERACTS {
  interactome: $interactome, confidence: $confidence[i], directed: $directed[i],
  evidence: $evidence[i], publications: $publications[i], sign: $sign[i], dataset: $dataset
}]->(b)
RETURN count(*) AS written

// name: merge_pathways
UNWIND range(0, size($id) - 1) AS i
MERGE (p:Pathway {organism: $organism, key: $source + ':' + $id[i]})
SET p.source = $source, p.id = $id[i], p.name = $name[i]
RETURN count(*) AS written, collect(p.id) AS ids, collect(elementId(p)) AS nodes

// name: create_memberships
UNWIND range(0, size($protein) - 1) AS i
MATCH (a) WHERE elementId(a) = $protein[i]
MATCH (b) WHERE elementId(b) = $pathway[i]
CREATE (a)-[:MEMBER_OF {role: $role[i], dataset: $dataset}]->(b)
RETURN count(*) AS written

// name: create_curated
UNWIND range(0, size($tail) - 1) AS i
MATCH (a) WHERE elementId(a) = $tail[i]
MATCH (b) WHERE elementId(b) = $head[i]
CREATE (a)-[:CURATED {source: $source, pathway: $pathway[i], dataset: $dataset}]->(b)
RETURN count(*) AS written

// name: merge_terms
UNWIND range(0, size($id) - 1) AS i
MERGE (t:GOTerm {organism: $organism, id: $id[i]})
SET t.name = $name[i], t.aspect = $aspect[i]
RETURN count(*) AS written, collect(t.id) AS ids, collect(elementId(t)) AS nodes

// name: create_term_links
// The type is IS_A, PART_OF, LOCATED_IN or ANNOTATED_WITH.
UNWIND range(0, size($tail) - 1) AS i
MATCH (a) WHERE elementId(a) = $tail[i]
MATCH (b) WHERE elementId(b) = $head[i]
CREATE (a)-[:$($type[i]) {evidence: $evidence[i], dataset: $dataset}]->(b)
RETURN count(*) AS written
