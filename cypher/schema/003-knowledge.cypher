// What version 0.2.0 adds. Every statement can be run twice.

CREATE CONSTRAINT service_id IF NOT EXISTS FOR (n:Service) REQUIRE n.id IS UNIQUE;
