package dev.lru.freshness.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
public class Product {

    @Id
    public int id;

    public String name;
}
