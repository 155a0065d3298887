-- The latest days since 1970 on which a replica ran. Retention tells a leap of the clock by them.
CREATE TABLE days_in_use (day BIGINT PRIMARY KEY);
