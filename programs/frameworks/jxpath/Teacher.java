package com.acme.school;

/** Made only by a query. */
public class Teacher {
    private final String name;
    public Teacher(String name) { this.name = name; }
    public String getName() { return "Dr " + name; }
}
