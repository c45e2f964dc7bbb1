// What version 0.2.0 adds. Every statement can be run twice.
