package dev.lru.sample.book;

/** One row of the catalogue. Ids run from 1 with no gaps. */
record Book(long id, String title, String subject, int published) {}
