// What version 0.2.0 adds. Every statement can be run twice.

CREATE CONSTRAINT service_id IF NOT EXISTS FOR (n:Service) REQUIRE n.id IS UNIQUE;

// A claim is now only what a member has on a job.
DROP CONSTRAINT version_claim IF EXISTS;
CREATE CONSTRAINT version_loading IF NOT EXISTS FOR (n:Version) REQUIRE n.loading IS UNIQUE;
MATCH (d:Version) WHERE d.claim IS NOT NULL SET d.loading = d.claim REMOVE d.claim;
