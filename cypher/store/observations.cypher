// What members saw at the bench. An observation can be marked as withdrawn, but never changed.

// name: add_observations
// That of a protein starts at its author, and that of an interaction at its other protein.
// One with a sign leads from the protein that acts.
MATCH (user:User {name: $author})
UNWIND $rows AS row
CALL (row) {
  UNWIND row.ends AS id
// include: protein_by_id
  RETURN collect(protein) AS ends
}
WITH row, ends[-1] AS last, CASE size(ends) WHEN 1 THEN user ELSE ends[0] END AS first
CREATE (first)-[o:OBSERVED]->(last)
SET o = row.properties, o.author = $author, o.at = datetime.transaction(),
    o.former_tail = CASE WHEN first:Protein THEN nullIf(row.ends[0], first.id) END,
    o.former_head = nullIf(row.ends[-1], last.id)
RETURN count(*) AS written

// name: observations
// A null filter lets everything pass. Those entered together keep the order of their rows.
MATCH (first)-[o:OBSERVED]->(last:Protein)
WHERE ($organism IS NULL OR last.organism = $organism)
  AND ($ids IS NULL OR o.id IN $ids)
  AND ($withdrawn OR o.withdrawn_at IS NULL)
  AND ($proteins IS NULL OR any(
    id IN [first.id, last.id, o.former_tail, o.former_head] WHERE id IN $proteins))
  AND ($job IS NULL OR o.job = $job)
  AND ($author IS NULL OR o.author = $author)
  AND ($outcome IS NULL OR o.outcome = $outcome)
WITH o, last, [end IN [[first, o.former_tail], [last, o.former_head]] WHERE end[0]:Protein |
  {id: coalesce(end[1], end[0].id), symbol: end[0].symbol}] AS ends ORDER BY o.at, o.id
RETURN o.id AS id, ends[0].id AS protein, ends[0].symbol AS symbol,
       coalesce(ends[1].id, '') AS partner, coalesce(ends[1].symbol, '') AS partner_symbol,
       o.outcome AS outcome, coalesce(o.sign, 0) AS sign, o.context AS context, o.note AS note, coalesce(o.job, '') AS job,
       coalesce(o.readout, '') AS readout, coalesce(o.seen, '') AS seen, coalesce(o.expected, '') AS expected,
       o.author AS author, toString(o.at) AS at, last.organism AS organism,
       coalesce(o.withdrawn_by, '') AS withdrawn_by, coalesce(toString(o.withdrawn_at), '') AS withdrawn_at,
       coalesce(o.withdrawn_for, '') AS withdrawn_for

// name: withdraw_observations
MATCH ()-[o:OBSERVED]->() WHERE o.id IN $ids
SET o.touched = true REMOVE o.touched
WITH o WHERE o.withdrawn_at IS NULL
SET o.withdrawn_by = $member, o.withdrawn_for = $reason, o.withdrawn_at = datetime.transaction()
RETURN count(*) AS written
