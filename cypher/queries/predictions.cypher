// A job's predicted interactions, best first.
// $job (job): The job's id.
MATCH (a:Protein)-[r:PREDICTED {job: $job}]->(b:Protein)
RETURN r.rank AS rank,
       coalesce(r.former_tail, a.id) AS tail, coalesce(r.former_tail_symbol, a.symbol) AS tail_symbol,
       coalesce(r.former_head, b.id) AS head, coalesce(r.former_head_symbol, b.symbol) AS head_symbol,
       r.score AS score, r.directed AS directed, r.sign AS sign
ORDER BY rank, tail, head
