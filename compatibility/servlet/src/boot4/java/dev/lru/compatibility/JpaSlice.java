package dev.lru.compatibility;

import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;

@DataJpaTest
abstract class JpaSlice {}
