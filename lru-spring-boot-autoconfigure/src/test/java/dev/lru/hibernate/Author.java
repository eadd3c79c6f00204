package dev.lru.hibernate;

import static org.hibernate.annotations.CacheConcurrencyStrategy.READ_WRITE;
import static org.hibernate.annotations.CacheConcurrencyStrategy.TRANSACTIONAL;

import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Version;
import java.util.HashSet;
import java.util.Set;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.NaturalId;
import org.hibernate.annotations.NaturalIdCache;

/** Versioned, with a natural id that can change, a collection of its own and an inverse one. */
@Entity
@Cache(usage = TRANSACTIONAL)
@NaturalIdCache
class Author {

    @Id
    Long id;

    @Version
    int version;

    @NaturalId(mutable = true)
    String login;

    @ElementCollection
    @Cache(usage = READ_WRITE)
    Set<String> tags = new HashSet<>();

    @OneToMany(mappedBy = "author")
    @Cache(usage = READ_WRITE)
    Set<Book> books = new HashSet<>();

    Author() {}

    Author(long id, String login) {
        this.id = id;
        this.login = login;
    }
}
