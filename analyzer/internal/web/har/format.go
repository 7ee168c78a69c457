package har

// These are the parts of HAR 1.2 that it requires, or that a replay needs.
// The types of cdproto/har cannot hold them: they take every text for base64.

type archive struct {
	Log *log `json:"log"`
}

type log struct {
	Version string  `json:"version"`
	Creator program `json:"creator"`
	Pages   []page  `json:"pages"`
	Entries []entry `json:"entries"`
	Comment string  `json:"comment,omitempty"`
}

type program struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type page struct {
	Started string   `json:"startedDateTime"`
	ID      string   `json:"id"`
	Title   string   `json:"title"`
	Timings struct{} `json:"pageTimings"`
}

type entry struct {
	Page     string   `json:"pageref"`
	Started  string   `json:"startedDateTime"`
	Time     float64  `json:"time"`
	Request  request  `json:"request"`
	Response response `json:"response"`
	Cache    struct{} `json:"cache"`
	Timings  timings  `json:"timings"`
}

type httpMessage struct {
	HTTPVersion string `json:"httpVersion"`
	Cookies     []pair `json:"cookies"`
	Headers     []pair `json:"headers"`
	HeadersSize int    `json:"headersSize"`
	BodySize    int    `json:"bodySize"`
}

type request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	httpMessage
	Query    []pair  `json:"queryString"`
	PostData content `json:"postData,omitzero"`
}

type response struct {
	Status     int    `json:"status"`
	StatusText string `json:"statusText"`
	httpMessage
	Content     content `json:"content"`
	RedirectURL string  `json:"redirectURL"`
	Comment     string  `json:"comment,omitempty"`
}

type pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type content struct {
	Size     int    `json:"size"`
	MimeType string `json:"mimeType"`
	Text     string `json:"text"`
	Encoding string `json:"encoding,omitempty"`
}

type timings struct {
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
	Receive float64 `json:"receive"`
}
