// The lab's experiments that switched the same regulators as a job's, the same way or the other.
// $job (job): The id of a job on a differential table.
MATCH (:Job {id: $job})<-[:IN_BATCH]-{0,2}(own:Job)
WITH DISTINCT own
MATCH (own)-[a:ACTIVITY WHERE a.state <> 0]->(p:Protein)<-[b:ACTIVITY WHERE b.state <> 0]-(other)
WHERE other <> own OR a.contrast <> b.contrast
WITH a, b, other, coalesce(p.symbol, p.id) AS symbol ORDER BY abs(a.score * b.score) DESC
WITH a.contrast AS contrast, other, b.contrast AS other_contrast,
     collect(CASE WHEN a.state = b.state THEN symbol END) AS same,
     collect(CASE WHEN a.state <> b.state THEN symbol END) AS opposite
RETURN contrast, other.param_experiment AS other_experiment, other_contrast,
       size(same) AS same_count, size(opposite) AS opposite_count, same[..10] AS same,
       opposite[..10] AS opposite, other.id AS job
ORDER BY same_count + opposite_count DESC, job
