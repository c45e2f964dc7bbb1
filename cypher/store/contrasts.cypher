// What the jobs on a differential table write beside their tables. Each statement counts what it
// wrote.

// name: write_measured
MATCH (job:Job {id: $job})
UNWIND range(0, size($protein) - 1) AS i
WITH job, i, $protein[i] AS id
// include: protein_by_id
CREATE (job)-[:MEASURED {contrast: $contrast[i], value: $value[i], site: $site[i],
                         former_head: nullIf(id, protein.id)}]->(protein)
RETURN count(*) AS written

// name: write_activities
MATCH (job:Job {id: $job})
UNWIND range(0, size($protein) - 1) AS i
WITH job, i, $protein[i] AS id
// include: protein_by_id
CREATE (job)-[:ACTIVITY {
  contrast: $contrast[i], score: $score[i], p: $p[i], adjusted: $adjusted[i], size: $size[i],
  state: $state[i], drivers: $drivers[i], former_head: nullIf(id, protein.id)
}]->(protein)
RETURN count(*) AS written

// name: write_upstream
MATCH (job:Job {id: $job})
UNWIND range(0, size($protein) - 1) AS i
WITH job, i, $protein[i] AS id
// include: protein_by_id
CREATE (job)-[:UPSTREAM {
  contrast: $contrast[i], score: $score[i], rank: $rank[i], fit: $fit[i],
  former_head: nullIf(id, protein.id)
}]->(protein)
RETURN count(*) AS written
