package dev.lru.actuate;

import java.util.Map;

/** A bean that adds one member to the endpoint's overview, for state that belongs to no single cache. */
public interface LruEndpointSection {

    /** The member's name. */
    String name();

    /** The member's content, of strings, numbers, booleans, lists and maps. Runs on each request, and must not block. */
    Map<String, Object> describe();
}
