use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use serde_json::json;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

use crate::client::{CLUSTER, Client};

struct Server {
    address: SocketAddr,
    _runtime: Runtime,
}

impl Server {
    fn of(aws: &Client) -> Self {
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap();
        runtime.spawn(kedge_sandbox::serve(aws.sandbox.clone(), listener));
        Self { address, _runtime: runtime }
    }

    /// Everything that comes back before the connection closes.
    fn exchange(&self, line: &str, body: &str) -> String {
        let request = format!(
            "{line} HTTP/1.1\r\nhost: sandbox\r\nconnection: close\r\ncontent-length: {}\r\n\
             authorization: AWS4-HMAC-SHA256 Credential=k/20270115/us-west-2/eks/aws4_request\r\n\
             \r\n{body}",
            body.len()
        );
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }
}

#[test]
fn a_lost_reply_closes_the_connection_in_silence() {
    let server = Server::of(&Client::new());
    server.exchange("POST /_sandbox/faults", r#"{"effect": "loseReply"}"#);
    assert_eq!(server.exchange("GET /clusters", ""), "");
    server.exchange("DELETE /_sandbox/faults", "");
    assert!(server.exchange("GET /clusters", "").ends_with(r#"{"clusters":[]}"#));
    assert!(server.exchange("GET /_sandbox/calls", "").contains(r#""outcome":"lost""#));
    assert!(server.exchange("GET /_sandbox/calls?after=2", "").ends_with("[]"));
}

#[test]
fn subnets_declared_through_the_control_api_exist() {
    let aws = Client::new();
    let server = Server::of(&aws);
    let subnet =
        |id| json!({"kind": "subnet", "region": "us-west-2", "id": id, "zone": id, "vpc": "vpc-1"});
    server.exchange("POST /_sandbox/assume", &json!([subnet("s-1"), subnet("s-2")]).to_string());
    aws.create_cluster(json!({"resourcesVpcConfig": {"subnetIds": ["s-1", "s-2"]}})).ok();
    assert!(server.exchange("GET /_sandbox/world", "").contains(r#""vpcId":"vpc-1""#));
}

#[test]
fn a_mistyped_control_request_is_refused() {
    let server = Server::of(&Client::new());
    let response = server.exchange("POST /_sandbox/faults", r#"{"effect": "hang", "time": 1}"#);
    assert!(response.starts_with("HTTP/1.1 400") && response.contains("unknown field `time`"));
    assert!(server.exchange("GET /_sandbox/wrold", "").starts_with("HTTP/1.1 404"));
}

#[test]
fn haste_shortens_the_operations_that_begin_after_it() {
    let aws = Client::new();
    let server = Server::of(&aws);
    assert!(server.exchange("GET /_sandbox/delays", "").contains(r#""cluster":540"#));
    assert!(server.exchange("POST /_sandbox/haste/0", "").starts_with("HTTP/1.1 400"));
    server.exchange("POST /_sandbox/haste/10", "");
    aws.create_cluster(json!({})).ok();
    server.exchange("POST /_sandbox/haste/1", "");
    let status_after = |seconds| {
        aws.wait(seconds);
        aws.get(CLUSTER).json()["cluster"]["status"].clone()
    };
    assert_eq!([status_after(53), status_after(1)], ["CREATING", "ACTIVE"]);
}
