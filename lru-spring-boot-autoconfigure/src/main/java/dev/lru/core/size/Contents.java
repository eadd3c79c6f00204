package dev.lru.core.size;

/** Tells a walk what an object holds, where its fields are closed to reflection. */
@FunctionalInterface
interface Contents<T> {

    void addTo(Walk walk, T object);
}
