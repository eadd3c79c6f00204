/**
 * Rule 18: evicts from the SQL that the application runs. Not for applications.
 *
 * <p>The {@code Watched} classes stand between the application and its driver. {@code SqlPlanner} turns a statement's
 * text into a {@code SqlPlan}, with the help of the database's {@code Catalogue}. A plan and its parameters give labels:
 * a load holds those of what it read, and a write keeps those of what it changes open until its transaction ends.
 * {@code TableLabels} says why the two meet.
 *
 * <p>Text is read twice. {@code Mentions} matches words against the catalogue, which finds too much rather than too
 * little. {@code SelectParser} and {@code WriteParser} know a few simple forms, and narrow those to rows.
 */
@NullMarked
package dev.lru.sql;

import org.jspecify.annotations.NullMarked;
