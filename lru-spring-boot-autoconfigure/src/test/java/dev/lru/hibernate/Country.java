package dev.lru.hibernate;

import static org.hibernate.annotations.CacheConcurrencyStrategy.READ_ONLY;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.hibernate.annotations.Cache;

/** Read-only, in a region that it shares. */
@Entity
@Cache(usage = READ_ONLY, region = "reference")
class Country {

    @Id
    Long id;

    String name;
}
