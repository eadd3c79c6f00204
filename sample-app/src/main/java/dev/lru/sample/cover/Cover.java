package dev.lru.sample.cover;

/**
 * What is kept of a response: the bytes and their type. The origin's other headers, such as cookies, are not for
 * other callers. Every hit shares the array, so nobody may write to it.
 */
@SuppressWarnings("ArrayRecordComponent") // A copy for each hit would cost more than the hit.
record Cover(String contentType, byte[] image) {}
