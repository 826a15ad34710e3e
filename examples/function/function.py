"""One function for four kinds of event. The last lines serve it as Lambda would, with no SDK."""

import base64
import http.server
import json


def handler(event):
    if "deliveryStreamArn" in event:
        return {"records": [shout(record) for record in event["records"]]}
    for record in event["Records"]:
        if "body" in record:
            print("queue:", record["body"], flush=True)
        elif "kinesis" in record:
            print("stream:", base64.b64decode(record["kinesis"]["data"]).decode(), flush=True)
        else:
            print("topic:", record["Sns"]["Message"], flush=True)
    return None


def shout(record):
    data = base64.b64decode(record["data"]).upper()
    return {"recordId": record["recordId"], "result": "Ok", "data": base64.b64encode(data).decode()}


class Invocation(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        event = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            status, result = 200, handler(event)
        except Exception as error:
            status, result = 500, {"errorMessage": repr(error)}
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(result).encode())


http.server.ThreadingHTTPServer(("127.0.0.1", 9000), Invocation).serve_forever()
