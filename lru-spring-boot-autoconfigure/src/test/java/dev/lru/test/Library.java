package dev.lru.test;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.CrudRepository;

/** The application under the slices. It still has the {@code @EnableCaching} that Caffeine needed. */
@SpringBootConfiguration
@EnableAutoConfiguration
@EnableCaching
@EnableJpaRepositories(considerNestedRepositories = true)
class Library {

    @Entity(name = "Shelf")
    static class Shelf {
        @Id
        long id;

        String label = "";
    }

    interface Shelves extends CrudRepository<Shelf, Long> {
        @Override
        @Cacheable("shelves")
        long count();
    }
}
