// Whether each of a job's predictions is today in its pathway, elsewhere in NetPath, in KEGG, or new.
// $job (job): The job's id.
MATCH (job:Job {id: $job})
MATCH (a:Protein)-[r:PREDICTED {job: $job}]->(b:Protein)
WITH job, a, b, r, COLLECT {
  MATCH (a)-[c:CURATED]-(b) RETURN DISTINCT c.source + ':' + c.pathway
} AS known_in
RETURN r.rank AS rank,
       coalesce(r.former_tail, a.id) AS tail, coalesce(r.former_tail_symbol, a.symbol) AS tail_symbol,
       coalesce(r.former_head, b.id) AS head, coalesce(r.former_head_symbol, b.symbol) AS head_symbol,
       CASE
         WHEN job.pathway IN known_in THEN 'pathway'
         WHEN any(key IN known_in WHERE key STARTS WITH 'netpath:') THEN 'netpath'
         WHEN any(key IN known_in WHERE key STARTS WITH 'kegg:') THEN 'kegg'
         WHEN known_in <> [] THEN 'other'
         ELSE 'new'
       END AS status,
       known_in
ORDER BY rank, tail, head
