package dev.lru.compatibility;

import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;

@WebMvcTest
abstract class MvcSlice {}
