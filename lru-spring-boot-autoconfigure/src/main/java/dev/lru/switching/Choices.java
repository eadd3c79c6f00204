package dev.lru.switching;

/**
 * What the application has already decided about its caching.
 *
 * @param starter whether the application asks for this starter outright
 * @param caching whether the application turns caching on itself, so that Boot would have chosen a provider
 * @param link whether {@code lru.redis.enabled} is written, as true or false
 * @param hibernate whether {@code lru.hibernate.enabled} is written, as true or false
 */
public record Choices(boolean starter, boolean caching, boolean link, boolean hibernate) {}
