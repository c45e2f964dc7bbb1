// A load's statements take `rows`, which are columns of equal length. Ends are element ids, which
// are found faster than by index; they live only as long as the load. store/graph.py fills in what
// stands between angle brackets.

// name: find_proteins
// Without the hint, the plan that is made for an empty graph scans every protein for each id.
UNWIND $ids AS id
MATCH (p:Protein {organism: $organism, id: id}) USING INDEX SEEK p:Protein(organism, id)
RETURN collect([id, elementId(p)]) AS pairs

// name: merge_proteins
UNWIND range(0, size($rows.id) - 1) AS i
MERGE (p:Protein {organism: $organism, id: $rows.id[i]})
ON CREATE SET p.symbol = $rows.symbol[i], p.name = $rows.name[i], p.aliases = $rows.aliases[i],
              p.primary_id = p.id
FOREACH (_ IN CASE WHEN $rows.primary_id[i] <> p.id THEN [1] ELSE [] END | SET p:Unnamed)
RETURN count(*) AS written, collect([p.id, elementId(p)]) AS pairs

// name: constrain_nodes
CREATE CONSTRAINT IF NOT EXISTS FOR (n:<label>) REQUIRE (n.organism, n.<key>) IS UNIQUE

// name: merge_nodes
UNWIND range(0, size($rows.<key>) - 1) AS i
MERGE (n:<label> {organism: $organism, <key>: $rows.<key>[i]})
SET n += {<properties>}
RETURN count(*) AS written, collect([n.<key>, elementId(n)]) AS pairs

// name: create_links
UNWIND range(0, size($rows.tail) - 1) AS i
MATCH (a) WHERE elementId(a) = $rows.tail[i]
MATCH (b) WHERE elementId(b) = $rows.head[i]
CREATE (a)-[:<type> {<properties>}]->(b)
RETURN count(*) AS written
