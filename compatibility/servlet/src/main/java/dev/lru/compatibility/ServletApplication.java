package dev.lru.compatibility;

import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.annotation.EnableCaching;

/** Keeps its own {@code @EnableCaching}, as an application that comes from another provider does. */
@SpringBootApplication
@EnableCaching
public class ServletApplication {}
