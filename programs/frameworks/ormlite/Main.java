package com.acme.fleet;

import com.j256.ormlite.dao.*;
import com.j256.ormlite.field.*;
import com.j256.ormlite.field.types.StringType;
import com.j256.ormlite.jdbc.JdbcConnectionSource;
import com.j256.ormlite.logger.*;
import com.j256.ormlite.support.ConnectionSource;
import com.j256.ormlite.table.*;
import java.io.*;
import java.sql.SQLException;
import java.util.*;

public class Main {
    enum Fuel { DIESEL, BATTERY }

    record Plate(String text) {}

    public static class PlatePersister extends StringType {
        private static final PlatePersister INSTANCE = new PlatePersister();
        private PlatePersister() { super(SqlType.STRING, new Class<?>[] {Plate.class}); }
        public static PlatePersister getSingleton() { return INSTANCE; }
        @Override public Object javaToSqlArg(FieldType type, Object plate) { return ((Plate) plate).text(); }
        @Override public Object sqlArgToJava(FieldType type, Object text, int column) { return new Plate((String) text); }
    }

    static class Row { @DatabaseField(generatedId = true) int id; }

    static class Van extends Row {
        @DatabaseField(persisterClass = PlatePersister.class) Plate plate;
        @DatabaseField Fuel fuel = Fuel.BATTERY;
        @DatabaseField(version = true) int revision;
        @ForeignCollectionField(orderColumnName = "km") ForeignCollection<Trip> trips;
    }

    @DatabaseTable(tableName = "trips", daoClass = Trips.class)
    public static class Trip extends Row {
        @DatabaseField(foreign = true, foreignAutoRefresh = true) Van van;
        @DatabaseField(useGetSet = true) private int km;
        public int getKm() { return km; }
        public void setKm(int km) { this.km = km; }
    }

    public static class Trips extends BaseDaoImpl<Trip, Integer> {
        public Trips(ConnectionSource source) throws SQLException { super(source, Trip.class); }
        long longerThan(int km) throws SQLException { return queryBuilder().where().gt("km", km).countOf(); }
    }

    static class Depot { String town; int bays; }

    static class Driver {
        @DatabaseField String name;
        Driver(String name) { this.name = name; }
    }

    public static void main(String[] args) throws Exception {
        Logger.setGlobalLogLevel(Level.OFF);
        try (ConnectionSource source = new JdbcConnectionSource("jdbc:h2:mem:fleet")) {
            Dao<Van, Integer> vans = DaoManager.createDao(source, Van.class);
            Trips trips = DaoManager.createDao(source, Trip.class);
            TableUtils.createTable(vans);
            TableUtils.createTable(trips);
            Van van = new Van();
            van.plate = new Plate("KX-41");
            vans.create(van);
            for (int km : new int[] {120, 8, 45}) {
                Trip trip = new Trip();
                trip.van = van;
                trip.setKm(km);
                trips.create(trip);
            }
            switch (args[0]) {
                case "crud" -> {
                    van.fuel = Fuel.DIESEL;
                    vans.update(van);
                    Van found = vans.queryForEq("fuel", Fuel.DIESEL).get(0);
                    found.trips = null; // a lazy collection prints its identity hash
                    System.out.println(vans.objectToString(found));
                }
                case "foreign" -> {
                    for (Trip trip : vans.queryForId(1).trips) System.out.println(trip.getKm() + " " + trip.van.plate.text());
                }
                case "dao" -> System.out.println(trips.longerThan(10) + " " + TableUtils.getCreateTableStatements(source, Van.class));
                case "configured" -> {
                    DaoManager.addCachedDatabaseConfigs(DatabaseTableConfigLoader.loadDatabaseConfigFromReader(
                            new BufferedReader(new FileReader("tables.txt"))));
                    Dao<Depot, String> depots = DaoManager.createDao(source, Depot.class);
                    TableUtils.createTable(depots);
                    depots.executeRaw("insert into depots values ('Leeds', 6)");
                    System.out.println(depots.queryForId("Leeds").bays);
                }
                default -> {
                    try {
                        DaoManager.createDao(source, Driver.class).create(new Driver("Sam"));
                    } catch (SQLException | IllegalArgumentException e) {
                        System.out.println(e.getMessage());
                    }
                    try {
                        vans.queryForEq("colour", "red");
                    } catch (IllegalArgumentException e) {
                        System.out.println(e.getMessage());
                    }
                }
            }
        }
    }
}
