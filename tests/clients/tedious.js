// Uses the gateway through tedious, and prints what it saw as JSON.
const fs = require("fs");
const { Connection, Request, TYPES } = require("tedious");

const env = process.env;
const connection = new Connection({
  server: "127.0.0.1",
  authentication: { type: "default", options: { userName: env.GATEWAY_USER, password: env.GATEWAY_PASSWORD } },
  options: {
    port: Number(env.GATEWAY_PORT),
    database: env.GATEWAY_DATABASE,
    encrypt: process.argv[2] === "strict" ? "strict" : true,
    serverName: "localhost",
    cryptoCredentialsDetails: { ca: fs.readFileSync(env.GATEWAY_CERTIFICATE) },
    connectTimeout: 60000,
    requestTimeout: 300000,
  },
});

function run(method, text, prepare = () => {}) {
  return new Promise((resolve) => {
    const seen = { rows: [] };
    const request = new Request(text, (error) => resolve({ ...seen, error: error?.message }));
    request.on("row", (columns) => seen.rows.push(columns.map((column) => column.value)));
    request.on("returnValue", (name, value) => (seen[name] = value));
    prepare(request);
    connection[method](request);
  });
}

connection.connect(async (error) => {
  if (error) throw error;
  const seen = {};
  seen.load = await run("callProcedure", "scd.LoadShop", (request) => {
    request.addParameter("AsOf", TYPES.DateTime2, new Date("2020-01-01T10:00:00Z"));
    request.addOutputParameter("NewMembers", TYPES.Int);
  });
  seen.failure = await run("execSqlBatch", "EXEC scd.LoadShoe");
  if (env.CANCELS) {
    seen.slow = await run("callProcedure", "scd.LoadSlow", () => setTimeout(() => connection.cancel(), 300));
  }
  seen.again = await run("execSql", "EXEC scd.LoadDimension @name", (request) =>
    request.addParameter("name", TYPES.VarChar, "Shop"),
  );
  seen.typed = await run("execSql", "SELECT * FROM dbo.Typed");
  console.log(JSON.stringify(seen));
  connection.close();
});
