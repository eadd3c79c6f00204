package dev.lru.hibernate;

import static org.hibernate.annotations.CacheConcurrencyStrategy.NONSTRICT_READ_WRITE;

import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import java.io.Serializable;
import java.util.Objects;
import org.hibernate.annotations.Cache;

/** Nonstrict, in a region that it shares, with an id whose class has no digest. */
@Entity
@Cache(usage = NONSTRICT_READ_WRITE, region = "reference")
class Price {

    @Embeddable
    static class Id implements Serializable {

        private static final long serialVersionUID = 1;

        String shop;
        long item;

        @Override
        public boolean equals(Object other) {
            return other instanceof Id id && shop.equals(id.shop) && item == id.item;
        }

        @Override
        public int hashCode() {
            return Objects.hash(shop, item);
        }
    }

    @EmbeddedId
    Id id;

    int cents;

    static Id id(long item) {
        Id id = new Id();
        id.shop = "shop";
        id.item = item;
        return id;
    }
}
