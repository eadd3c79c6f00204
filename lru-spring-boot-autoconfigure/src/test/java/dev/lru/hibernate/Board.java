package dev.lru.hibernate;

import static org.hibernate.annotations.CacheConcurrencyStrategy.READ_WRITE;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.Set;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.Formula;

/** With a decimal id, a value that rests on another table, and a collection whose elements may be hidden. */
@Entity
@Cache(usage = READ_WRITE)
class Board {

    @Id
    @Column(precision = 10, scale = 2)
    BigDecimal id;

    String name;

    @Formula("(select count(*) from visit)")
    int visits;

    @OneToMany(mappedBy = "board")
    @Cache(usage = READ_WRITE)
    Set<Notice> notices = new HashSet<>();
}
