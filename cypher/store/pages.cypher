// What the web page needs beyond the API: sign-ins, and all that is known of a protein or a pair.

// name: credential
MATCH (user:User {name: $member})
RETURN user.token_hash AS token_hash

// name: open_session
// A link is a session that can only be exchanged, once, for a browser's.
CALL () { MATCH (old:Session) WHERE old.until < datetime() DELETE old }
CREATE (:Session {hash: $hash, member: $member, seal: $seal, is_link: $is_link,
                  until: datetime() + duration({seconds: $seconds})})

// name: find_session
MATCH (session:Session {hash: $hash, is_link: $is_link}) WHERE session.until > datetime()
MATCH (user:User {name: session.member})
RETURN user.name AS name, user.role AS role, user.token_hash AS token_hash, session.seal AS seal

// name: close_session
MATCH (session:Session {hash: $hash})
DELETE session

// name: describe_protein
OPTIONAL MATCH (former:FormerId {organism: $organism, id: $protein})
MATCH (protein:Protein {organism: $organism, id: coalesce(former.protein, $protein)})
RETURN protein.id AS id, protein.symbol AS symbol, protein.name AS name,
       COLLECT {
         MATCH (protein)-[:MEMBER_OF]->(pathway) RETURN DISTINCT pathway {.key, .name} AS found
         ORDER BY found.key DESC
       } AS pathways,
       COLLECT {
         MATCH (protein)-[r:LOCATED_IN]->(term)
         WITH term.name AS name, count(r) AS support RETURN name ORDER BY support DESC, size(name)
       } AS locations

// name: jobs_predicting
// The other jobs that predict a protein, or its interaction with a partner; the newest first.
OPTIONAL MATCH (former:FormerId {organism: $organism, id: $protein})
OPTIONAL MATCH (other:FormerId {organism: $organism, id: $partner})
MATCH (:Protein {organism: $organism, id: coalesce(former.protein, $protein)})-[r:PREDICTED]-(partner)
WHERE $partner IS NULL OR partner.id = coalesce(other.protein, $partner)
WITH DISTINCT r.job AS id WHERE id <> $job
MATCH (job:Job {id: id}) WHERE
// include: stands_alone
WITH id ORDER BY job.submitted_at DESC
RETURN count(*) AS count, collect(id)[..$limit] AS newest

// name: terminal_symbols
// An analysis has those of the job that it is about.
UNWIND $ids AS id
MATCH (own:Job {id: id})
WITH id, head([(own)-[:USES]->(used:Job) WHERE NOT (own)-[:SOURCE|TARGET]->() | used] + own) AS job
WITH id, COLLECT {
  MATCH (job)-[r:SOURCE|TARGET|INCLUDES]->(p) WHERE NOT r:INCLUDES OR r.role = 'hit'
  WITH type(r) AS type, coalesce(r.former_head_symbol, p.symbol) AS symbol ORDER BY symbol
  RETURN [type, symbol]
} AS ends
RETURN id, [end IN ends WHERE end[0] = 'SOURCE' | end[1]][..$limit] AS sources,
       [end IN ends WHERE end[0] = 'TARGET' | end[1]][..$limit] AS targets,
       [end IN ends WHERE end[0] = 'INCLUDES' | end[1]][..$limit] AS hits

// name: proteins_called
MATCH (protein:Protein) WHERE protein.id IN $names OR protein.symbol IN $names
RETURN DISTINCT protein.id AS id, protein.symbol AS symbol ORDER BY id
