-- The tables of the customer-and-date recipe.
CREATE SCHEMA stg
GO
CREATE SCHEMA Dimension
GO
CREATE TABLE stg.Customer (
    CustomerID int NOT NULL,
    FirstName nvarchar(50) NOT NULL, LastName nvarchar(50) NOT NULL,
    City nvarchar(30) NOT NULL, StateCode char(2) NOT NULL, StateName nvarchar(50) NOT NULL, PostalCode char(5) NOT NULL,
    SourceModifiedDate datetime2(3) NOT NULL);
CREATE TABLE Dimension.Customer (
    CustomerKey int IDENTITY(1,1) PRIMARY KEY, CustomerAlternateKey int NOT NULL,
    FirstName nvarchar(50) NOT NULL, LastName nvarchar(50) NOT NULL, FullName nvarchar(100) NOT NULL,
    City nvarchar(50) NOT NULL, State char(2) NOT NULL, Statename nvarchar(20) NOT NULL, Zip char(5) NOT NULL,
    ValidFrom datetime2(3) NOT NULL, ValidTo datetime2(3), IsCurrent bit NOT NULL,
    RowHash varbinary(32), LoadBatchID int);
CREATE INDEX ByCustomer ON Dimension.Customer (CustomerAlternateKey, ValidFrom) INCLUDE (ValidTo, IsCurrent, RowHash);
CREATE TABLE Dimension.Date (
    DateKey int PRIMARY KEY, FullDate date NOT NULL, DayName nvarchar(9) NOT NULL, DayNumber tinyint NOT NULL,
    MonthName varchar(9) NOT NULL, MonthNumber tinyint NOT NULL, QuarterNumber tinyint NOT NULL, Year smallint NOT NULL);
