// The lab's experiments that switched the same regulators as a job's. The score is the cosine of
// the changed regulators' activities, from 1 for the same response to -1 for its reverse.
// $job (job): The id of a job on a differential table.
MATCH (:Job {id: $job})<-[:IN_BATCH]-{0,2}(own:Job)
WITH DISTINCT own
MATCH (own)-[a:ACTIVITY WHERE a.state <> 0]->(p:Protein)<-[b:ACTIVITY WHERE b.state <> 0]-(other)
WHERE a.contrast <> b.contrast
   OR coalesce(other.param_values <> own.param_values, other <> own)
WITH own, a, b, other, coalesce(p.symbol, p.id) AS symbol ORDER BY abs(a.score * b.score) DESC
WITH own, a.contrast AS contrast, other, b.contrast AS other_contrast,
     sum(a.score * b.score) AS product,
     collect(CASE WHEN a.state = b.state THEN symbol END) AS same,
     collect(CASE WHEN a.state <> b.state THEN symbol END) AS opposite
CALL (own, contrast) {
  MATCH (own)-[r:ACTIVITY {contrast: contrast} WHERE r.state <> 0]->()
  RETURN sum(r.score ^ 2) AS own_size
}
CALL (other, other_contrast) {
  MATCH (other)-[r:ACTIVITY {contrast: other_contrast} WHERE r.state <> 0]->()
  RETURN sum(r.score ^ 2) AS other_size
}
RETURN contrast, other.param_experiment AS other_experiment, other_contrast,
       round(product / sqrt(own_size * other_size), 3) AS score,
       size(same) AS same_count, size(opposite) AS opposite_count, same[..10] AS same,
       opposite[..10] AS opposite, other.id AS job
ORDER BY abs(score) DESC, job
