// name: write_support
MATCH (subject:Job {id: $subject})
UNWIND $rows AS row
WITH subject, row, row.protein AS id
// include: protein_by_id
CREATE (subject)-[:DOUBTED {test: 'support', frequency: row.chance, owed: row.owed, q: row.q,
                            supported: row.supported, by: $job,
                            former_head: nullIf(id, protein.id)}]->(protein)
RETURN count(*) AS written
