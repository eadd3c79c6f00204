package dev.lru.freshness.shop;

/** A key that its caller goes on changing. */
final class Page {

    int number;

    Page(int number) {
        this.number = number;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Page page && page.number == number;
    }

    @Override
    public int hashCode() {
        return number;
    }
}
