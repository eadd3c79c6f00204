package dev.lru.compatibility;

import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.transaction.annotation.Transactional;

public interface Books extends JpaRepository<Book, Long> {

    @Cacheable("books")
    @Query("select title from Book where id = :id")
    String titleOf(long id);

    @CacheEvict(cacheNames = "books", key = "#id")
    @Transactional
    @Modifying
    @Query("update Book set title = :title where id = :id")
    void rename(long id, String title);
}
