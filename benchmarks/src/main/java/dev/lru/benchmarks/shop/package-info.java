/** The MVC and JPA application that is measured end to end. */
package dev.lru.benchmarks.shop;
