package dev.lru.freshness.shop;

import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.transaction.annotation.Transactional;

interface ProductRepository extends JpaRepository<Product, Integer> {

    /** Goes past the persistence context, which keeps the entity as it was. */
    @Modifying
    @Transactional
    @Query("update Product set name = :name where id = :id")
    void rename(int id, String name);
}
