package dev.lru.benchmarks.storefront;

import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;

interface Items extends JpaRepository<Item, Long> {

    int MOST_FOUND = 20;

    List<Item> findByCategoryIdOrderByName(long categoryId);

    List<Item> findTop20ByNameStartingWithOrderByName(String text);
}
