package dev.lru.compatibility;

import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;

@WebMvcTest
abstract class MvcSlice {}
