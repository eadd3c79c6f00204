package dev.lru.sample.book;

import java.util.List;

/** One page of the catalogue, counted from 0. It is immutable because every hit hands out the same object. */
record BookPage(int page, int pageCount, List<Book> books) {

    BookPage {
        books = List.copyOf(books);
    }
}
