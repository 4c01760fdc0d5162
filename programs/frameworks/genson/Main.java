package com.acme.recipes;

import com.owlike.genson.*;
import com.owlike.genson.annotation.*;
import com.owlike.genson.reflect.VisibilityFilter;
import com.owlike.genson.stream.*;
import java.util.*;

public class Main {
    public enum Unit { GRAM, SPOON }

    public static class Recipe {
        private String title;
        @JsonProperty("serves") public int portions = 2;
        @JsonIgnore public int views;
        public Map<String, Amount> ingredients = new TreeMap<>();
        @JsonConverter(Minutes.class) public Integer seconds;
        public String getTitle() { return title; }
        public void setTitle(String title) { this.title = title.trim(); }
    }

    public static class Amount {
        public final double count;
        public final Unit unit;
        private Amount(double count, Unit unit) { this.count = count; this.unit = unit; }
        @JsonCreator public static Amount of(@JsonProperty("count") double count, @JsonProperty("unit") Unit unit) {
            return new Amount(count, unit);
        }
    }

    public static class Minutes implements Converter<Integer> {
        public void serialize(Integer seconds, ObjectWriter out, Context context) { out.writeValue(seconds / 60 + " min"); }
        public Integer deserialize(ObjectReader in, Context context) { return 60 * Integer.parseInt(in.valueAsString().split(" ")[0]); }
    }

    public static class Author {
        private final String name;
        private final int stars;
        public Author(String name, int stars) { this.name = name; this.stars = stars; }
    }

    public interface Step {}
    public static class Bake implements Step { public int degrees = 180; }
    public static class Stir implements Step { public boolean gently; }
    public static class Book<T> { public List<T> pages; }

    public static class Teaser implements BeanView<Recipe> {
        public String getHeadline(Recipe recipe) { return recipe.getTitle() + " for " + recipe.portions; }
    }

    static final String SOUP = "{'title':' Soup ','serves':4,'views':9,'seconds':'20 min','ingredients':{'salt':{'count':1.5,'unit':'SPOON'}}}";

    static <T> T read(Genson genson, String json, GenericType<T> type) { return genson.deserialize(json.replace('\'', '"'), type); }

    public static void main(String[] args) {
        switch (args[0]) {
            case "plain":
                System.out.println(new Genson().serialize(read(new Genson(), SOUP, GenericType.of(Recipe.class))));
                break;
            case "creators": {
                Genson genson = new GensonBuilder().useConstructorWithArguments(true).useFields(true, VisibilityFilter.PRIVATE).create();
                try {
                    System.out.println(genson.serialize(read(genson, "[{'stars':3,'name':'Mei'}]", new GenericType<List<Author>>() {})));
                } catch (JsonBindingException e) {
                    System.out.println(e.getMessage());
                }
                break;
            }
            case "polymorphic": {
                Genson genson = new GensonBuilder().useClassMetadata(true).useRuntimeType(true).addAlias("bake", Bake.class).create();
                Book<Step> book = read(genson, "{'pages':[{'@class':'bake'},{'@class':'com.acme.recipes.Main$Stir','gently':true}]}",
                        new GenericType<Book<Step>>() {});
                System.out.println(genson.serialize(book));
                break;
            }
            case "views": {
                Genson genson = new GensonBuilder().useBeanViews(true).useIndentation(true).create();
                System.out.println(genson.serialize(read(genson, SOUP, GenericType.of(Recipe.class)), Teaser.class));
                break;
            }
            default: {
                Genson genson = new GensonBuilder().failOnMissingProperty(true).create();
                for (String json : Arrays.asList("{'colour':1}", "{'serves':'all'}", "{'ingredients':{'oil':{'unit':'CUP'}}}")) {
                    try {
                        read(genson, json, GenericType.of(Recipe.class));
                    } catch (JsonBindingException e) {
                        for (Throwable cause = e; cause != null; cause = cause.getCause()) System.out.println(cause.getMessage());
                    }
                }
            }
        }
    }
}
