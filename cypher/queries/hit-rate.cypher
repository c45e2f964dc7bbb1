// Each method's record at the bench: the share of its proposals confirmed, and its directions' score.
MATCH (first)-[o:OBSERVED]->(last:Protein) WHERE o.withdrawn_at IS NULL
WITH o, CASE WHEN first:User THEN [last] WHEN first.id < last.id THEN [first, last]
             ELSE [last, first] END AS subject ORDER BY o.at, o.id
// An author's latest word in a context stands, and each protein or interaction counts once.
WITH subject, o.author AS author, toLower(o.context) AS context, collect(o) AS said
WITH subject, collect(said[-1].outcome) AS outcomes,
     reduce(names = [], list IN collect(said) |
       names + reduce(own = [], each IN list | own + each.methods)) AS methods
UNWIND methods AS method
WITH DISTINCT method, subject, 'confirmed' IN outcomes AS yes, 'refuted' IN outcomes AS no
WITH method, count(*) AS tested, count(CASE WHEN yes AND NOT no THEN 1 END) AS confirmed,
     count(CASE WHEN no AND NOT yes THEN 1 END) AS refuted
CALL (method) {
  MATCH (:User)-[o:OBSERVED]->(protein:Protein)
  WHERE o.withdrawn_at IS NULL AND o.expected IS NOT NULL AND method IN o.methods
  WITH protein, o ORDER BY o.at, o.id
  // Each experiment counts once, as its author last reported it.
  WITH protein, o.readout AS readout, o.author AS author, toLower(o.context) AS context,
       collect(o)[-1] AS last
  RETURN count(CASE WHEN last.seen = last.expected THEN 1 END) AS right,
         count(CASE WHEN NOT last.seen IN [last.expected, 'no effect'] THEN 1 END) AS wrong,
         count(CASE WHEN last.seen = 'no effect' AND last.seen <> last.expected THEN 1 END) AS no_effect
}
RETURN method, tested, confirmed, refuted, tested - confirmed - refuted AS undecided,
       1.0 * confirmed / nullIf(confirmed + refuted, 0) AS hit_rate, right, wrong, no_effect
ORDER BY hit_rate IS NULL, hit_rate DESC, tested DESC, method
